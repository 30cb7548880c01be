package cli

import (
	"io"
	"os"

	"golang.org/x/sys/windows"
)

// takesColour turns colour codes on. A console prints them as text until it is asked.
func takesColour(terminal io.Writer) bool {
	var mode uint32
	console := windows.Handle(terminal.(*os.File).Fd())
	return windows.GetConsoleMode(console, &mode) == nil &&
		windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
