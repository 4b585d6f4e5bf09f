package theme

import "testing"

func TestText(t *testing.T) {
	for _, c := range [][2]string{
		{Safe("a\x1b[2Jb\r\u202e"), `a\x1b[2Jb\r\u202e`}, {Safe("日本 é"), "日本 é"},
		{Name("pkg/path.TestName", 9), "pkg…tName"}, {Name("日本語です", 6), "日…す"}, {Fit("日本語", 4), "日… "},
		{Count(-1234567), "-1,234,567"}, {Plural(2, "match"), "2 matches"},
		{Seconds(0.00005), "50µs"}, {Seconds(0.99996), "1s"}, {Seconds(7200), "120min"},
		{Score(0.0088), "0.9912"}, {Score(0.000012), "0.999988"},
		{Percent(0.9999), "99.9%"}, {Percent(0.0001), "<0.1%"}, {Percent(1), "100%"},
		{Theme{ASCII: true}.Finish([]string{Pin.Paint("◆ 日本"), "←/→ ⣀⠉"}), "* 日本\nh/l .'"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
