INSERT {
  GRAPH ?graph {
    ?node a ops:Task ;
          ops:name ?name ;
          ops:status "active" ;
          ops:priority ?priority ;
          ops:stepNumber ?number ;
          ops:createdAt ?now .
    ?project ops:hasTask ?node .
  }
}
WHERE {}
