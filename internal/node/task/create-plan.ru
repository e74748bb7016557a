INSERT { GRAPH ?graph { ?node a ops:Plan ; ops:createdAt ?now } }
WHERE { FILTER NOT EXISTS { ?node a ops:Plan } }
