# Moves the clock to ?at. A reminder with no status is live.
DELETE { GRAPH ?g { ?node ?property ?old } ?node ?property ?old }
WHERE {
  VALUES ?property { ops:resurfaceAt ops:snoozedAt ops:warnedAt
                     ops:status ops:archivedAt ops:archivedReason ops:deferredAt ops:deferredReason ops:updatedAt }
  { GRAPH ?g { ?node ?property ?old } } UNION { ?node ?property ?old }
} ;

INSERT { GRAPH ?graph { ?node ops:resurfaceAt ?at ; ops:snoozedAt ?now ; ops:updatedAt ?now } }
WHERE {}
