DELETE { GRAPH ?g { ?entry ?property ?value } ?entry ?property ?value }
WHERE {
  { GRAPH ?g { ?entry ops:ofPacket ?packet ; ?property ?value } }
  UNION
  { ?entry ops:ofPacket ?packet ; ?property ?value }
} ;

DELETE { GRAPH ?g { ?packet ?property ?value } ?packet ?property ?value }
WHERE { { GRAPH ?g { ?packet ?property ?value } } UNION { ?packet ?property ?value } }
