INSERT {
  GRAPH ?graph {
    ?node a ops:Message ; ops:messageId ?id ; ops:messageText ?text ; ops:status "waiting" ;
          ops:agent ?from ; ops:session ?sender ; ops:addressee ?to ; ops:recipient ?recipient ;
          ops:project ?project ; ops:lane ?lane ; ops:replies ?replies ; ops:createdAt ?now .
  }
}
WHERE {}
