# Makes ?node a fork, which is named by its slug and has no lane.
DELETE { ?node ?property ?old . GRAPH ?in { ?node ?property ?old } }
WHERE {
  ?node ?property ?old
  FILTER (?property IN (ops:kind, ops:name, ops:project, ops:lane))
  OPTIONAL { GRAPH ?in { ?node ?property ?old } }
} ;

INSERT { GRAPH ?home { ?node ops:kind "fork" ; ops:name ?name ; ops:project ?project } }
WHERE {
  OPTIONAL { GRAPH ?itsGraph { ?node a ops:Handoff } }
  BIND (COALESCE(?itsGraph, ?graph) AS ?home)
}
