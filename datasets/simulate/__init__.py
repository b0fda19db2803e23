"""Tables as coordinates, with exact truth. They train the layout, and the renderer draws them."""
