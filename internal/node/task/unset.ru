DELETE { GRAPH ?g { ?node ?property ?old } ?node ?property ?old }
WHERE { { GRAPH ?g { ?node ?property ?old } } UNION { ?node ?property ?old } }
