namespace Mindbench.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Globalization;
    using System.Linq;
    using System.Text;

    sealed class PartReader
    {
        const int Deepest = 400;
        readonly string text;
        int at;

        public PartReader(string text) { this.text = text.TrimStart('\uFEFF'); }

        public object Whole()
        {
            object value = Value(0);
            SkipSpace();
            if (at < text.Length) throw Fault("more follows the end");
            return value;
        }

        FormatException Fault(string trouble) =>
            new FormatException($"{trouble}, on line {text.Take(at).Count(letter => letter == '\n') + 1}");

        void SkipSpace() { while (at < text.Length && char.IsWhiteSpace(text[at])) at++; }

        bool Takes(string word)
        {
            SkipSpace();
            if (string.CompareOrdinal(text, at, word, 0, word.Length) != 0) return false;
            at += word.Length;
            return true;
        }

        void Expect(string word) { if (!Takes(word)) throw Fault($"{word} is expected"); }

        object Value(int depth)
        {
            if (depth > Deepest) throw Fault("it nests too deep");
            if (Takes("\"")) return RestOfText();
            if (Takes("{"))
            {
                var members = new Dictionary<string, object>();
                while (!Takes("}"))
                {
                    if (members.Count > 0) Expect(",");
                    Expect("\"");
                    string name = RestOfText();
                    Expect(":");
                    members[name] = Value(depth + 1);
                }
                return members;
            }
            if (Takes("["))
            {
                var items = new List<object>();
                while (!Takes("]"))
                {
                    if (items.Count > 0) Expect(",");
                    items.Add(Value(depth + 1));
                }
                return items;
            }
            if (Takes("true")) return true;
            if (Takes("false")) return false;
            if (Takes("null")) return null;
            int first = at;
            while (at < text.Length && "+-.eE0123456789".IndexOf(text[at]) >= 0) at++;
            string digits = text.Substring(first, at - first);
            if (!double.TryParse(digits, NumberStyles.Float, CultureInfo.InvariantCulture, out double number) || double.IsInfinity(number))
                throw Fault("a value is expected");
            return number;
        }

        char Next()
        {
            if (at >= text.Length) throw Fault("it ends too early");
            return text[at++];
        }

        string RestOfText()
        {
            var read = new StringBuilder();
            for (char letter = Next(); letter != '"'; letter = Next())
            {
                if (letter != '\\') { read.Append(letter); continue; }
                int escape = "\"\\/bfnrtu".IndexOf(Next());
                if (escape < 0) throw Fault("an escape is unknown");
                read.Append(escape < 8 ? "\"\\/\b\f\n\r\t"[escape] : (char)int.Parse($"{Next()}{Next()}{Next()}{Next()}", NumberStyles.AllowHexSpecifier));
            }
            return read.ToString();
        }
    }
}
