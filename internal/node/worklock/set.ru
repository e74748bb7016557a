# Replaces the state of the lock ?node. A triple whose parameter is unbound is left out.
DELETE { ?node ?property ?old . GRAPH ?in { ?node ?property ?old } }
WHERE { ?node ?property ?old OPTIONAL { GRAPH ?in { ?node ?property ?old } } } ;

INSERT {
  GRAPH ?graph {
    ?node a ops:WorkLock ; ops:name ?name ; ops:agent ?agent ; ops:status ?status ; ops:createdAt ?claimed ;
          ops:releasedBy ?handoff ; ops:abandonCategory ?category ; ops:abandonReason ?reason ; ops:updatedAt ?now ;
          ops:session ?session ; ops:sessionName ?sessionName ; ops:registry ?registry
  }
}
WHERE {}
