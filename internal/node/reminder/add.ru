# Sets a reminder's one clock. ?created is bound only for a new one.
DELETE { GRAPH ?g { ?node ?property ?old } ?node ?property ?old }
WHERE {
  VALUES ?property { ops:name ops:resurfaceAt ops:dueDate ops:snoozedAt ops:warnedAt
                     ops:status ops:archivedAt ops:archivedReason ops:deferredAt ops:deferredReason ops:lastActive ops:updatedAt }
  { GRAPH ?g { ?node ?property ?old } } UNION { ?node ?property ?old }
} ;

INSERT {
  GRAPH ?graph {
    ?node a ops:Reminder ;
          ops:name ?name ;
          ops:resurfaceAt ?at ;
          ops:createdAt ?created ;
          ops:lastActive ?now ;
          ops:updatedAt ?now .
  }
}
WHERE {}
