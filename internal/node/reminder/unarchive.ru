DELETE { GRAPH ?g { ?node ?property ?old } ?node ?property ?old }
WHERE {
  VALUES ?property { ops:status ops:archivedAt ops:archivedReason ops:deferredAt ops:deferredReason ops:updatedAt }
  { GRAPH ?g { ?node ?property ?old } } UNION { ?node ?property ?old }
} ;

INSERT { GRAPH ?graph { ?node ops:updatedAt ?now } }
WHERE {}
