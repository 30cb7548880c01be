package v1alpha1

import "slices"

// Footprint is what a run took. The Workspace's next pods are fitted to it.
type Footprint struct {
	// Tools are the providers and programs that it used, but for those of the image and the tool folder.
	// +kubebuilder:validation:MaxItems=32
	// +optional
	Tools []UsedTool `json:"tools,omitempty"`
	// MemoryMiB is the memory to ask for: the most that its programs held together, with some room.
	// +kubebuilder:validation:Minimum=0
	// +optional
	MemoryMiB int32 `json:"memoryMiB,omitempty"`
	// DiskMiB is the disk to ask for, without the tools.
	// +kubebuilder:validation:Minimum=0
	// +optional
	DiskMiB int32 `json:"diskMiB,omitempty"`
}

// After takes in a run's report, if it came far enough to make one. A size shrinks only when it has halved, since an
// apply takes more than the checks that follow it.
func (f Footprint) After(reported Footprint) Footprint {
	if reported.MemoryMiB == 0 {
		return f
	}
	settled := func(earlier, reported int32) int32 {
		if reported > earlier/2 {
			return max(earlier, reported)
		}
		return reported
	}
	return Footprint{
		Tools: slices.Clone(reported.Tools), MemoryMiB: settled(f.MemoryMiB, reported.MemoryMiB),
		DiskMiB: settled(f.DiskMiB, reported.DiskMiB),
	}
}

// MaxTools is how many tools a Footprint lists.
const MaxTools = 32

// Tool is one release of a provider, an engine or Terragrunt, for one platform.
type Tool struct {
	// Name is a provider's full address, or terraform, opentofu or terragrunt.
	// +kubebuilder:validation:MaxLength=200
	Name string `json:"name"`
	// Version is exact.
	// +kubebuilder:validation:MaxLength=64
	Version string `json:"version"`
	// Platform is written as the engines do, such as linux_amd64.
	// +kubebuilder:validation:MaxLength=32
	Platform string `json:"platform"`
}

func (t Tool) String() string { return t.Name + " " + t.Version }

// UsedTool is a tool that a run used.
type UsedTool struct {
	Tool `json:",inline"`
	// From says how the run got it: Package, Download, Folder or OwnDownload.
	// +kubebuilder:validation:MaxLength=16
	From ToolSource `json:"from"`
	// SizeMiB is its size when unpacked.
	// +kubebuilder:validation:Minimum=0
	// +optional
	SizeMiB int32 `json:"sizeMiB,omitempty"`
}

// ToolSource says how a run got a tool.
type ToolSource string

// Sources of tools.
const (
	FromPackage  ToolSource = "Package"
	FromDownload ToolSource = "Download"
	// FromFolder is the install's provider mirror, where that is a folder.
	FromFolder ToolSource = "Folder"
	// FromOwnDownload is a download by the Workspace's own configuration of the engine, which no package replaces.
	FromOwnDownload ToolSource = "OwnDownload"
)

// LacksPackage reports a tool for which a package could have stood.
func (t UsedTool) LacksPackage() bool { return t.From == FromDownload || t.From == FromFolder }

// WasDownloaded reports a tool that came over the network.
func (t UsedTool) WasDownloaded() bool { return t.From == FromDownload || t.From == FromOwnDownload }

// DownloadMiB estimates what the run fetched. An archive has about a third of its files' size, and Terragrunt comes
// without one.
func (f Footprint) DownloadMiB() (total int64) {
	for _, used := range f.Tools {
		switch {
		case !used.WasDownloaded():
		case used.Name == "terragrunt":
			total += int64(used.SizeMiB)
		default:
			total += (int64(used.SizeMiB) + 2) / 3
		}
	}
	return total
}
