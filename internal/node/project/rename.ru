# 1. Each node of the project ?old has changed.
DELETE { ?node ops:updatedAt ?then . GRAPH ?in { ?node ops:updatedAt ?then } }
INSERT { GRAPH ?graph { ?node ops:updatedAt ?now } }
WHERE {
  {
    #include members.rq
  }
  OPTIONAL { ?node ops:updatedAt ?then OPTIONAL { GRAPH ?in { ?node ops:updatedAt ?then } } }
} ;

# 2. It has the name ?new. A handoff's name is its project too, and so is that of the project's own node.
DELETE { ?node ?property ?value . GRAPH ?in { ?node ?property ?value } }
INSERT { GRAPH ?home { ?node ?property ?new } }
WHERE {
  VALUES ?property { ops:project ops:name }
  ?node ?property ?value
  FILTER (LCASE(UCASE(STR(?value))) = LCASE(UCASE(?old)))
  FILTER (?property = ops:project || ?node = ?oldNode || EXISTS { ?node a ops:Handoff } && NOT EXISTS { ?node ops:kind "fork" })
  OPTIONAL { GRAPH ?in { ?node ?property ?value } }
  BIND (COALESCE(?in, ?graph) AS ?home)
} ;

# 3. That node, which lists its tasks, moves with all that is said of it.
DELETE { ?oldNode ?property ?value . GRAPH ?in { ?oldNode ?property ?value } }
INSERT { GRAPH ?home { ?newNode ?property ?value } }
WHERE {
  ?oldNode ?property ?value
  OPTIONAL { GRAPH ?in { ?oldNode ?property ?value } }
  BIND (COALESCE(?in, ?graph) AS ?home)
} ;

DELETE { ?node ?property ?oldNode . GRAPH ?in { ?node ?property ?oldNode } }
INSERT { GRAPH ?home { ?node ?property ?newNode } }
WHERE {
  ?node ?property ?oldNode
  OPTIONAL { GRAPH ?in { ?node ?property ?oldNode } }
  BIND (COALESCE(?in, ?graph) AS ?home)
}
