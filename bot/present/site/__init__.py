"""A club's web pages: static files, made with Jinja2 from `templates/` and `static/`."""
