# Takes ?node out of its chain, with the rulings that it had booked.
DELETE { GRAPH ?in { ?node ?property ?old } }
WHERE { VALUES ?property { ops:continuesFrom ops:booksRuling } GRAPH ?in { ?node ?property ?old } }
