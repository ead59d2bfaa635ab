"""Tables as series: `blocks` finds them, `outline` reads their titles, and the rest read them."""
