# Moves ?node to another ?lane.
DELETE { GRAPH ?in { ?node ops:lane ?old } }
INSERT { GRAPH ?in { ?node ops:lane ?lane } }
WHERE { GRAPH ?in { ?node ops:lane ?old } }
