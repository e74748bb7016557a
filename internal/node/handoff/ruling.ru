# Adds the ruling ?node, which the tier does not have yet.
INSERT {
  GRAPH ?graph {
    ?node a ops:Ruling ; ops:rulingText ?text ; ops:sequence ?sequence ; ops:source ?source ; ops:origin ?origin ;
          ops:createdAt ?created ; ops:updatedAt ?now
  }
}
WHERE {}
