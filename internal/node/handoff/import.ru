# Adds ?node, which the tier does not have yet, as an archived handoff.
INSERT {
  GRAPH ?graph {
    ?node a ops:Handoff ; ops:kind ?kind ; ops:name ?name ; ops:project ?project ; ops:lane ?lane ;
          ops:status "archived" ; ops:handoffDoc ?doc ; ops:documentText ?text ; ops:nextStep ?nextStep ;
          ops:agent ?agent ; ops:mode ?mode ; ops:adr ?adr ; ops:branch ?branch ; ops:head ?head ;
          ops:title ?title ; ops:shortSlug ?shortSlug ; ops:folder ?folder ; ops:source "import" ;
          ops:createdAt ?created ; ops:resurfaceAt ?created ; ops:lastActive ?created ; ops:updatedAt ?now
  }
}
WHERE {}
