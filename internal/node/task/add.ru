INSERT { GRAPH ?graph { ?node ?property ?value } }
WHERE {}
