INSERT {
  GRAPH ?graph {
    ?node a ops:Task ;
          ops:name ?name ;
          ops:status "active" ;
          ops:priority ?priority ;
          ops:stepNumber ?number ;
          ops:assignee ?assignee ;
          ops:source ?source ;
          ops:createdAt ?now ;
          ops:updatedAt ?now ;
          ops:lastActive ?now .
    ?project ops:hasTask ?node .
  }
}
WHERE {}
