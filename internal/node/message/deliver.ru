DELETE { GRAPH ?in { ?node ops:status ?status ; ops:recipient ?old } }
INSERT { GRAPH ?in { ?node ops:status "delivered" ; ops:recipient ?recipient ; ops:deliveredTo ?name ; ops:deliveredAt ?now } }
WHERE { GRAPH ?in { ?node ops:status ?status OPTIONAL { ?node ops:recipient ?old } } }
