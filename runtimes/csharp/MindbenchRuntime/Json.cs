using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text;

namespace Mindbench
{
    /// <summary>The config cannot be run, or the game lacks something that it needs.</summary>
    public sealed class ConfigException : Exception
    {
        public ConfigException(string message) : base(message) { }
    }

    /// <summary>A piece of parsed JSON that knows its place, so that every fault can name it.</summary>
    public sealed class Part
    {
        /// <summary>Null, bool, double, string, a list of objects, or a dictionary of them.</summary>
        public readonly object Data;
        readonly string place;

        public Part(object data, string place = "") { Data = data; this.place = place; }

        /// <summary>Throws FormatException.</summary>
        public static Part Parse(string text) => new Part(new PartReader(text).Whole());

        public ConfigException Fault(string trouble) =>
            new ConfigException($"The config is damaged: {(place == "" ? "its top level" : place)} {trouble}.");

        T As<T>(string noun)
        {
            if (Data is T) return (T)Data;
            throw Fault("is not " + noun);
        }

        Dictionary<string, object> Members => As<Dictionary<string, object>>("an object");

        public Part this[string name]
        {
            get
            {
                bool isThere = Members.TryGetValue(name, out object data);
                var member = new Part(data, place == "" ? name : place + "." + name);
                if (!isThere) throw member.Fault("is missing");
                return member;
            }
        }

        public bool IsNull => Data == null;
        public bool Has(string name) => Members.TryGetValue(name, out object data) && data != null;
        public IEnumerable<string> Names => Members.Keys;
        public Part[] Items => As<List<object>>("a list").Select((item, at) => new Part(item, $"{place}[{at}]")).ToArray();
        public T[] Each<T>(Func<Part, T> read) => Items.Select(read).ToArray();
        public string Text => As<string>("text");
        public bool Flag => As<bool>("true or false");
        public double Number => As<double>("a number");
        public double NumberOrNaN => IsNull ? double.NaN : Number;
        public string[] Ids => Each(item => item["id"].Text);
        internal Part Named(string name) => new Part(name, this[name].place);

        public int Among(IList<string> names)
        {
            int index = names.IndexOf(Text);
            if (index < 0) throw Fault($"names '{Text}', which does not exist");
            return index;
        }

        public int AmongOrNone(IList<string> names) => IsNull ? -1 : Among(names);
        public int[] AllAmong(IList<string> names) => Each(item => item.Among(names));
        public string OneOf(params string[] words) => words[Among(words)];
    }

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
