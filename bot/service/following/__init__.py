"""Following links to results sites, so that results arrive by themselves."""
