# Marks the ruling ?node as retracted at ?retractedAt, or with that unbound as holding again.
DELETE { GRAPH ?in { ?node ?property ?old } }
WHERE { VALUES ?property { ops:retractedAt ops:updatedAt } GRAPH ?in { ?node ?property ?old } } ;

INSERT { GRAPH ?graph { ?node ops:retractedAt ?retractedAt ; ops:updatedAt ?now } }
WHERE {}
