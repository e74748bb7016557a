# Adds an edge from ?node: each of the three is written if its parameter is bound.
INSERT { GRAPH ?graph { ?node ops:displaced ?displaced ; ops:continuesFrom ?parent ; ops:booksRuling ?ruling } }
WHERE {}
