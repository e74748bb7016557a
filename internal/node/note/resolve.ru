DELETE { GRAPH ?g { ?node ?property ?old } ?node ?property ?old }
WHERE {
  VALUES ?property { ops:status ops:resolvedAt ops:updatedAt }
  { GRAPH ?g { ?node ?property ?old } } UNION { ?node ?property ?old }
} ;

INSERT { GRAPH ?graph { ?node ops:status "resolved" ; ops:resolvedAt ?now ; ops:updatedAt ?now } }
WHERE {}
