"""Following links to results sites, so that results arrive by themselves.

An admin gives a link, chooses among what it `offers`, and starts or stops it in `control`. From
then on `checking` runs unattended:

1. `timing` says whether it is time to look.
2. `reading` fetches the link from one of the `sites`, as one read for each course.
3. `dating` works out years and race days, and `waiting` holds back races that are not all there.
4. `taking` saves the rest, by the same rules as an upload, once two reads in a row agree.
5. `watching` lists what an admin should be told, such as results that are late.

A feed is what one request fetches: a Manage2Sail class, a HalSail series or a page.
"""
