# Closes a report, once. ?later is bound when another report is the cause.
DELETE { GRAPH ?g { ?node ops:updatedAt ?old } }
INSERT { GRAPH ?g { ?node ops:resolvedAt ?now ; ops:supersededBy ?later ; ops:updatedAt ?now } }
WHERE {
  GRAPH ?g { ?node a ops:Report OPTIONAL { ?node ops:updatedAt ?old } }
  FILTER NOT EXISTS { ?node ops:resolvedAt [] }
}
