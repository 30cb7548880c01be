package remote

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/test/support/gitserver"
)

var randomMerges = flag.Int("merges", 50, "how many random merges to compare with git's")

const mergesInRepository = 50

func TestRandomMergesAgreeWithGitMergeInAClone(t *testing.T) {
	t.Parallel()
	for first := 0; first < *randomMerges; first += mergesInRepository {
		t.Run(fmt.Sprint("from seed ", first), func(t *testing.T) {
			repo, clone := gitserver.NewRepo(t), t.TempDir()
			var stream strings.Builder
			for seed := first; seed < first+mergesInRepository; seed++ {
				(&story{Rand: rand.New(rand.NewPCG(uint64(seed), 0)), seed: seed, stream: &stream}).tell()
			}
			repo.GitWithInput(stream.String(), "fast-import", "--quiet")
			byHand := func(args ...string) (string, error) {
				command := exec.Command("git", append([]string{"-c", "user.name=a", "-c", "user.email=a@example.com"},
					args...)...)
				command.Dir, command.Env = clone, []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
				output, err := command.CombinedOutput()
				return strings.TrimSpace(string(output)), err
			}
			must := func(args ...string) string {
				output, err := byHand(args...)
				require.NoError(t, err, output)
				return output
			}
			must("clone", "--quiet", repo.Dir, ".")
			origin, err := New(nil, "", repo.URL, nil, false)
			require.NoError(t, err)
			session, err := origin.Open(t.Context())
			require.NoError(t, err)
			defer session.Close()
			conflicts := 0
			for seed := first; seed < first+mergesInRepository; seed++ {
				refs := session.Refs()
				base, head := refs[fmt.Sprint("refs/heads/base", seed)], refs[fmt.Sprint("refs/heads/head", seed)]
				_, merged, err := session.Merge(t.Context(), base, head)
				must("checkout", "--quiet", "--force", "--detach", base)
				if output, failure := byHand("merge", "--no-edit", head); failure != nil {
					require.Contains(t, output, "CONFLICT", "seed %d", seed)
					assert.ErrorIs(t, err, ErrConflict, "seed %d: %s", seed, output)
					conflicts++
				} else if assert.NoError(t, err, "seed %d", seed) {
					assert.Equal(t, must("rev-parse", "HEAD^{tree}"), merged.root.id.String(), "seed %d", seed)
				}
			}
			t.Logf("%d of %d conflict", conflicts, mergesInRepository)
		})
	}
}

// story makes up two branches, as input for git fast-import.
type story struct {
	*rand.Rand
	seed, commits int
	stream        *strings.Builder
}

type (
	storyFile struct{ mode, text string }
	storyTree map[string]storyFile
)

// storyCommit is a commit's mark and files.
type storyCommit struct {
	mark  string
	files storyTree
}

func (s *story) pick(choices ...string) string { return choices[s.IntN(len(choices))] }

func (s *story) name() string {
	return s.pick("", "a/", "a/", "b/", "a/deep/", "c/") + s.pick("main", "vars", "out", "x") +
		s.pick(".tf", ".tf", ".txt", ".bat", "")
}

// line often repeats another, which is where ways of comparing differ.
func (s *story) line() string {
	return s.pick("}\n", "\n", "  size = 1\n", fmt.Sprintf("resource \"x\" \"n%d\" {\n", s.IntN(1000)),
		fmt.Sprintf("  name = %d\n", s.IntN(1000)))
}

func (s *story) file(name string) storyFile {
	var text string
	for range 4 + s.IntN(30) {
		text += s.line()
	}
	switch kind := s.IntN(200); {
	case kind < 10:
		return storyFile{"120000", s.name()}
	case kind < 20:
		text = "\x00" + text
	case kind < 40 && path.Ext(name) == ".tf":
		text = strings.ReplaceAll(text, "\n", "\r\n")
	case kind == 40:
		text += strings.Repeat("-", largeFileBytes) + "\n"
	}
	return storyFile{"100644", text}
}

// put replaces whatever is in the way, so that files and folders take each other's places.
func (t storyTree) put(name string, file storyFile) {
	maps.DeleteFunc(t, func(other string, _ storyFile) bool {
		return strings.HasPrefix(other, name+"/") || strings.HasPrefix(name, other+"/")
	})
	t[name] = file
}

func (s *story) setAttributes(files storyTree) {
	files.put(s.pick("", "", "a/")+".gitattributes", storyFile{"100644", s.pick("* merge=union", "*.tf merge=union",
		"*.txt binary", "*.tf -merge", "* merge=unknown", "*.bat text eol=crlf") + "\n"})
}

func (s *story) change(files storyTree) {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool {
		return path.Base(name) == ".gitattributes"
	})
	name := s.name()
	if len(names) == 0 {
		files.put(name, s.file(name))
		return
	}
	old := s.pick(names...)
	file := files[old]
	switch kind := s.IntN(30); {
	case kind < 2:
		files.put(name, s.file(name))
	case kind < 3:
		delete(files, old)
	case kind < 7:
		delete(files, old)
		files.put(strings.TrimSuffix(name, path.Ext(name))+path.Ext(old), file)
	case kind < 9:
		from, to := s.pick("a/", "b/", "a/deep/"), s.pick("c/", "d/", "b/", "x/")
		for _, name := range names {
			if moved, exists := files[name]; exists && strings.HasPrefix(name, from) {
				delete(files, name)
				files.put(to+strings.TrimPrefix(name, from), moved)
			}
		}
	case kind < 10:
		s.setAttributes(files)
	case file.mode == "120000":
		files[old] = storyFile{s.pick("120000", "100644"), name}
	case kind < 12:
		files[old] = storyFile{s.pick("100755", "100644"), file.text}
	default:
		lines := strings.SplitAfter(file.text, "\n")
		at := s.IntN(len(lines))
		lines = slices.Replace(lines, at, min(len(lines), at+s.IntN(3)), s.pick("", s.line(), s.line()+s.line()))
		files[old] = storyFile{file.mode, strings.Join(lines, "")}
	}
}

func (s *story) commit(branch string, files storyTree, parents ...storyCommit) storyCommit {
	s.commits++
	mark := fmt.Sprint(":", s.seed*1000+s.commits)
	fmt.Fprintf(s.stream, "commit refs/heads/%s%d\nmark %s\ncommitter a <a@example.com> %d +0000\ndata 0\n",
		branch, s.seed, mark, 1_700_000_000+s.commits)
	for i, parent := range parents {
		fmt.Fprintln(s.stream, []string{"from", "merge"}[i], parent.mark)
	}
	fmt.Fprintln(s.stream, "deleteall")
	for name, file := range files {
		fmt.Fprintf(s.stream, "M %s inline %s\ndata %d\n%s\n", file.mode, name, len(file.text), file.text)
	}
	return storyCommit{mark, files}
}

func (s *story) advance(branch string, tip storyCommit) storyCommit {
	files := maps.Clone(tip.files)
	for range 1 + s.IntN(3) {
		s.change(files)
	}
	if s.IntN(5) == 0 { // The first fetch does not reach where they parted.
		for range s.IntN(6) {
			tip = s.commit(branch, tip.files, tip)
		}
	}
	return s.commit(branch, files, tip)
}

// join commits a merge as a person might settle it: with the other side's file wherever this side has changed none.
func (s *story) join(branch string, common, ours, theirs storyCommit) storyCommit {
	files := maps.Clone(ours.files)
	for _, name := range slices.Sorted(maps.Keys(theirs.files)) {
		if ours.files[name] == common.files[name] {
			files.put(name, theirs.files[name])
		}
	}
	return s.commit(branch, files, ours, theirs)
}

func (s *story) tell() {
	files := storyTree{}
	for range 2 + s.IntN(8) {
		name := s.name()
		files.put(name, s.file(name))
	}
	if s.IntN(3) == 0 {
		s.setAttributes(files)
	}
	root := s.commit("base", files)
	base, head := s.advance("base", root), s.advance("head", root)
	for s.IntN(4) == 0 && s.commits < 100 {
		joined := s.join("head", root, head, base)
		if isCrissCross := s.IntN(4) > 0; isCrissCross {
			base = s.join("base", root, base, head)
		}
		if head = s.advance("head", joined); s.IntN(5) > 0 {
			base = s.advance("base", base)
		}
	}
}
