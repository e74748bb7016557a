INSERT { GRAPH ?graph { ?node ops:raises ?raised ; ops:blocker ?blocker } }
WHERE {}
