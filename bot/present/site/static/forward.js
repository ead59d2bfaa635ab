// Goes on to a page's new address. Unlike the page's own refresh, it takes a pair's choice along.

const destination = document.querySelector("link[rel=canonical]").href;
location.replace(destination + location.search + location.hash);
