DELETE { GRAPH ?g { ?node ?property ?old } ?node ?property ?old }
WHERE {
  VALUES ?property { ops:status ops:resolvedAt ops:updatedAt ops:answer }
  FILTER (?property != ops:answer || BOUND(?answer))
  { GRAPH ?g { ?node ?property ?old } } UNION { ?node ?property ?old }
} ;

INSERT { GRAPH ?graph { ?node ops:status "resolved" ; ops:resolvedAt ?now ; ops:updatedAt ?now ; ops:answer ?answer } }
WHERE {}
