"""Laying a file's races and series over the stored ones, once it is known which they are."""
