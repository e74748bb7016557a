package rdf

// The namespaces that every RDF syntax and SPARQL rely on.
const (
	RDFNamespace  = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
	RDFSNamespace = "http://www.w3.org/2000/01/rdf-schema#"
	XSDNamespace  = "http://www.w3.org/2001/XMLSchema#"
)

// IRIs of the RDF vocabulary.
const (
	RDFType          = RDFNamespace + "type"
	RDFFirst         = RDFNamespace + "first"
	RDFRest          = RDFNamespace + "rest"
	RDFNil           = RDFNamespace + "nil"
	RDFLangString    = RDFNamespace + "langString"
	RDFDirLangString = RDFNamespace + "dirLangString"
	RDFReifies       = RDFNamespace + "reifies"
)

// IRIs of the common XML Schema datatypes.
const (
	XSDString   = XSDNamespace + "string"
	XSDBoolean  = XSDNamespace + "boolean"
	XSDInteger  = XSDNamespace + "integer"
	XSDDecimal  = XSDNamespace + "decimal"
	XSDFloat    = XSDNamespace + "float"
	XSDDouble   = XSDNamespace + "double"
	XSDDate     = XSDNamespace + "date"
	XSDDateTime = XSDNamespace + "dateTime"
)
