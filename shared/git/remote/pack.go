package remote

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
)

// maxObjects bounds the index of a store, which is in memory.
const maxObjects = 600_000

var errWrongSize = damaged(errors.New("an object is not of its stated size"))

// deltaBase names an object by its place in the pack, or by its ID.
type deltaBase struct {
	offset int64
	id     plumbing.Hash
}

type delta struct {
	offset       int64
	instructions stored
}

// unpack streams a pack into the store. No object is ever whole in memory.
func (s *store) unpack(pack io.Reader) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	// Empty blocks can make a pack of any length that unpacks to nothing.
	scanner := packfile.NewScanner(io.LimitReader(pack, 2*s.limit))
	_, count, err := scanner.Header()
	if err != nil {
		return damaged(err)
	}
	if int64(count) > maxObjects {
		return fmt.Errorf("%w: the fetch has more than %d objects; name a branch or a tag", ErrTooLarge, maxObjects)
	}
	inflate := func(w io.Writer) error {
		_, _, err := scanner.NextObject(w)
		return err
	}
	var whole []deltaBase
	waiting := map[deltaBase][]delta{}
	for range count {
		header, err := scanner.NextObjectHeader()
		if err != nil {
			return damaged(err)
		}
		if header.Type.IsDelta() {
			base, d := deltaBase{header.OffsetReference, header.Reference}, delta{offset: header.Offset}
			d.instructions, err = s.keep(header.Length, inflate)
			waiting[base] = append(waiting[base], d)
		} else {
			object := deltaBase{offset: header.Offset}
			object.id, err = s.add(header.Type, header.Length, inflate)
			whole = append(whole, object)
		}
		if err != nil {
			return err
		}
	}
	return s.resolve(whole, waiting)
}

// resolve applies each delta once its base is whole.
func (s *store) resolve(whole []deltaBase, waiting map[deltaBase][]delta) error {
	buffer := make([]byte, 32<<10)
	for ; len(whole) > 0; whole = whole[1:] {
		for _, name := range []deltaBase{{offset: whole[0].offset}, {id: whole[0].id}} {
			for _, d := range waiting[name] {
				id, err := s.patch(s.objects[whole[0].id], d.instructions, buffer)
				if err != nil {
					return err
				}
				whole = append(whole, deltaBase{d.offset, id})
			}
			delete(waiting, name)
		}
	}
	if len(waiting) > 0 {
		return damaged(errors.New("a delta has no base"))
	}
	return nil
}

// patch follows a delta: the sizes of its base and its result, and then what to copy from the base or to insert.
func (s *store) patch(base, instructions stored, buffer []byte) (plumbing.Hash, error) {
	in := bufio.NewReaderSize(s.content.section(instructions.offset, instructions.size), 512)
	_, baseErr := binary.ReadUvarint(in)
	size, err := binary.ReadUvarint(in)
	if err = errors.Join(baseErr, err); err != nil {
		return plumbing.ZeroHash, damaged(err)
	}
	source := s.content.section(base.offset, base.size)
	return s.add(base.kind, int64(size), func(out io.Writer) error {
		for left := int64(size); left > 0; {
			part, length, err := nextPart(in, source)
			if err != nil || length > left {
				return errWrongSize
			}
			if copied, err := io.CopyBuffer(out, io.LimitReader(part, length), buffer); err != nil {
				return err
			} else if copied != length || length == 0 {
				return errWrongSize
			}
			left -= length
		}
		return nil
	})
}

func nextPart(in *bufio.Reader, base io.ReaderAt) (_ io.Reader, length int64, _ error) {
	const copies, offsetBytes, lengthBytes, defaultLength = 0x80, 4, 3, 0x10000
	command, err := in.ReadByte()
	if err != nil || command&copies == 0 {
		return in, int64(command), err
	}
	// Each low bit of the command says whether one byte of the offset and the length follows.
	var both int64
	for i := range offsetBytes + lengthBytes {
		if command&(1<<i) != 0 {
			next, err := in.ReadByte()
			if err != nil {
				return nil, 0, err
			}
			both |= int64(next) << (8 * i)
		}
	}
	if length = both >> (8 * offsetBytes); length == 0 {
		length = defaultLength
	}
	return io.NewSectionReader(base, both&(1<<(8*offsetBytes)-1), length), length, nil
}

func tooLarge(limit int64) error {
	return fmt.Errorf("%w: the fetch is more than %d MiB unpacked; name a branch or a tag, "+
		"or move large files elsewhere", ErrTooLarge, limit>>20)
}

func damaged(err error) error { return fmt.Errorf("the server sent a damaged pack: %w", err) }
