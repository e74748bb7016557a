# A triple whose parameter is left unbound is not written.
INSERT {
  GRAPH ?graph {
    ?node a ops:Report ;
          ops:reportText ?text ;
          ops:digest ?digest ;
          ops:taskId ?task ;
          ops:streamId ?stream ;
          ops:agent ?agent ;
          ops:outcome ?outcome ;
          ops:summary ?summary ;
          ops:reason ?reason ;
          ops:origin ?origin ;
          ops:finishedAt ?finished ;
          ops:createdAt ?created ;
          ops:updatedAt ?now .
  }
}
WHERE {}
