package pages

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"path/filepath"
	"slices"

	"github.com/dgraph-io/badger/v4/pb"
	"github.com/dgraph-io/badger/v4/y"
	"google.golang.org/protobuf/proto"
)

// A MANIFEST is this header (magic, no external version, Badger format 8), and
// then the length, the checksum and the bytes of one set of changes.
const (
	manifestFile   = "MANIFEST"
	manifestHeader = "Bdgr\x00\x00\x00\x08"
	manifestFrame  = len(manifestHeader) + 8
)

func creations(tables []tableInfo) *pb.ManifestChangeSet {
	var set pb.ManifestChangeSet
	for _, t := range tables {
		set.Changes = append(set.Changes, &pb.ManifestChange{Id: t.id, Op: pb.ManifestChange_CREATE, Level: badgerLevel})
	}
	return &set
}

func framed(changes []byte) []byte {
	out := binary.BigEndian.AppendUint32([]byte(manifestHeader), uint32(len(changes)))
	out = binary.BigEndian.AppendUint32(out, crc32.Checksum(changes, y.CastagnoliCrcTable))
	return append(out, changes...)
}

// manifest returns the Badger MANIFEST file that lists tables.
func manifest(tables []tableInfo) ([]byte, error) {
	changes, err := proto.Marshal(creations(tables))
	if err != nil {
		return nil, fmt.Errorf("encoding Badger's manifest: %w", err)
	}
	return framed(changes), nil
}

// verifyManifest compares what a generation's MANIFEST says, and not its bytes:
// protobuf may encode one message differently from release to release.
func verifyManifest(generation string, tables []tableInfo) error {
	path := filepath.Join(generation, manifestFile)
	stored, err := readRegular(path)
	if err != nil {
		return unreadable(err)
	}
	var set pb.ManifestChangeSet
	changes := stored[min(manifestFrame, len(stored)):]
	if !slices.Equal(stored, framed(changes)) || proto.Unmarshal(changes, &set) != nil || !proto.Equal(&set, creations(tables)) {
		return Damaged(path + " does not list this generation's tables")
	}
	return nil
}
