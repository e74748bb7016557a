# ?checkout is bound only for a linked worktree.
INSERT {
  GRAPH ?graph {
    ?node a ops:Mirror ;
          ops:path ?path ;
          ops:checkout ?checkout ;
          ops:createdAt ?now ;
          ops:updatedAt ?now .
  }
}
WHERE { FILTER NOT EXISTS { ?node a ops:Mirror } }
