# A message that still waits is never removed.
DELETE { GRAPH ?in { ?node ?property ?value } }
WHERE { GRAPH ?in { ?node ops:deliveredAt ?at FILTER (?at < ?before) ?node a ops:Message ; ?property ?value } }
