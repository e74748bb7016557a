INSERT {
  GRAPH ?graph {
    ?entry a ops:PacketEntry ;
           ops:ofPacket ?packet ;
           ops:kind ?kind ;
           ops:sequence ?sequence ;
           ops:entryText ?text .
  }
}
WHERE {}
