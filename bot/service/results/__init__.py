"""A club's stored records as sailors see them: courses, named boats and results sheets."""
