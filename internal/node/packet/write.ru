INSERT {
  GRAPH ?graph {
    ?packet a ops:Packet ;
            ops:packetKey ?key ;
            ops:root ?root ;
            ops:workingDir ?dir ;
            ops:remote ?remote ;
            ops:branch ?branch ;
            ops:head ?head ;
            ops:item ?item ;
            ops:description ?summary ;
            ops:moreFiles ?moreFiles ;
            ops:createdAt ?now ;
            ops:updatedAt ?now ;
            ops:expiresAt ?expires .
  }
}
WHERE {}
