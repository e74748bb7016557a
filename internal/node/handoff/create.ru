# Registers ?node as a handoff or a fork. The request is one transaction, so a
# lane never has two open handoffs, nor none in between.
#
# A node may be in any graph, and a property may have several values: what is
# replaced is deleted from wherever it is found.

# 1. A handoff archives the one that is open in its project and lane. Forks stay.
DELETE { ?prior ?property ?old . GRAPH ?in { ?prior ?property ?old } }
INSERT {
  GRAPH ?home { ?prior ops:status "archived" ; ops:archivedAt ?now ; ops:updatedAt ?now }
  GRAPH ?graph { ?node ops:displaced ?prior }
}
WHERE {
  {
    #include rivals.rq
  }
  OPTIONAL { GRAPH ?itsGraph { ?prior a ops:Handoff } }
  BIND (COALESCE(?itsGraph, ?graph) AS ?home)
  OPTIONAL {
    VALUES ?property { ops:status ops:archivedAt ops:updatedAt }
    ?prior ?property ?old
    OPTIONAL { GRAPH ?in { ?prior ?property ?old } }
  }
} ;

# 2. If ?node is being pointed at another text, the old one becomes a revision.
INSERT {
  GRAPH ?graph {
    ?revision a ops:Revision ; ops:revisionOf ?node ; ops:documentText ?oldText ;
              ops:handoffDoc ?oldDoc ; ops:createdAt ?created ; ops:updatedAt ?now
  }
}
WHERE {
  ?node ops:handoffDoc ?oldDoc
  OPTIONAL { ?node ops:documentText ?oldText }
  FILTER (?oldDoc != ?doc || BOUND(?oldText) && ?oldText != COALESCE(?text, ""))
} ;

# 3. It drops its old values. Its edges, and whatever else users gave it, stay.
DELETE { ?node ?property ?old . GRAPH ?in { ?node ?property ?old } }
WHERE {
  ?node ?property ?old
  FILTER (?property IN (
    rdf:type, ops:kind, ops:name, ops:project, ops:lane, ops:status, ops:handoffDoc, ops:documentText, ops:nextStep,
    ops:agent, ops:mode, ops:adr, ops:branch, ops:head, ops:createdAt, ops:resurfaceAt, ops:lastActive,
    ops:updatedAt, ops:archivedAt, ops:deferredAt, ops:deferredReason, ops:title, ops:shortSlug, ops:folder, ops:source, ops:session,
    ops:received, ops:origin))
  OPTIONAL { GRAPH ?in { ?node ?property ?old } }
} ;

# 4. It is open. A triple whose parameter is unbound is left out.
INSERT {
  GRAPH ?graph {
    ?node a ops:Handoff ; ops:kind ?kind ; ops:name ?name ; ops:project ?project ; ops:lane ?lane ;
          ops:status "open" ; ops:handoffDoc ?doc ; ops:documentText ?text ; ops:nextStep ?nextStep ;
          ops:agent ?agent ; ops:mode ?mode ; ops:adr ?adr ; ops:branch ?branch ; ops:head ?head ;
          ops:title ?title ; ops:shortSlug ?shortSlug ; ops:folder ?folder ; ops:session ?session ;
          ops:createdAt ?created ; ops:resurfaceAt ?now ; ops:lastActive ?now ; ops:updatedAt ?now
  }
}
WHERE {}
