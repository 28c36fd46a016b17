namespace Mindbench
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using Mindbench.Internal;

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
}
