# Adds a note, or reopens the one with this text. ?created is bound only for a new one.
DELETE { GRAPH ?g { ?node ?property ?old } ?node ?property ?old }
WHERE {
  VALUES ?property { ops:noteType ops:status ops:resolvedAt ops:supersededBy ops:origin ops:updatedAt }
  { GRAPH ?g { ?node ?property ?old } } UNION { ?node ?property ?old }
} ;

INSERT {
  GRAPH ?graph {
    ?node a ops:Note ;
          ops:noteText ?text ;
          ops:noteType ?kind ;
          ops:status "active" ;
          ops:createdAt ?created ;
          ops:updatedAt ?now .
  }
}
WHERE {}
