# Gives ?node a ?status and a time to resurface, in the graph where it lives.
DELETE { ?node ?property ?old . GRAPH ?in { ?node ?property ?old } }
WHERE {
  ?node ?property ?old
  FILTER (?property IN (ops:status, ops:resurfaceAt, ops:archivedAt, ops:updatedAt, ops:deferredAt, ops:deferredReason))
  OPTIONAL { GRAPH ?in { ?node ?property ?old } }
} ;

INSERT {
  GRAPH ?home { ?node ops:status ?status ; ops:resurfaceAt ?resurfaceAt ; ops:archivedAt ?archivedAt ; ops:updatedAt ?now }
}
WHERE {
  OPTIONAL { GRAPH ?itsGraph { ?node a ops:Handoff } }
  BIND (COALESCE(?itsGraph, ?graph) AS ?home)
}
