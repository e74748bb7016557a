DELETE { GRAPH ?g { ?packet ops:updatedAt ?old } ?packet ops:updatedAt ?old }
WHERE { { GRAPH ?g { ?packet ops:updatedAt ?old } } UNION { ?packet ops:updatedAt ?old } } ;

INSERT { GRAPH ?graph { ?packet ops:consumedAt ?now ; ops:updatedAt ?now } }
WHERE {}
