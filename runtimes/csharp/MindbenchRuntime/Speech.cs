namespace Mindbench.Internal
{
    using System;
    using System.Globalization;
    using System.Text;

    /// <summary>Something to say that has blanks. Each piece is either words or a formula.</summary>
    sealed class Speech
    {
        const double TooLongToWriteOut = 1e12;
        readonly string[] words;
        readonly Formula[] blanks;

        /// <summary>Null for a step or an effect that has no blanks to fill in.</summary>
        public static Speech Optional(Part part, Names names, string[] scope) =>
            part.Has("text_parts") ? new Speech(part["text_parts"], names, scope) : null;

        Speech(Part pieces, Names names, string[] scope)
        {
            words = pieces.Each(piece => piece.Data as string);
            blanks = pieces.Each(piece => piece.Data is string ? null : new Formula(piece, names, scope));
        }

        public string FilledIn(Frame frame)
        {
            var text = new StringBuilder();
            for (int at = 0; at < words.Length; at++)
                text.Append(words[at] ?? ValueWords(frame.State, blanks[at].Type, blanks[at].Run(frame)));
            return text.ToString();
        }

        static string ValueWords(State state, string type, Value value)
        {
            if (!value.IsKnown) return "unknown";
            if (type == "number") return NumberWords(value.X);
            if (type == "point") return $"({NumberWords(value.X)}, {NumberWords(value.Y)})";
            if (type == "boolean") return value.X != 0 ? "yes" : "no";
            if (value.Index == Names.None) return type == "entity" ? "nobody" : "none";
            if (type == "entity" || type == "faction" || type == "world") return state.Subjects[value.Index].Name;
            if (type == "route") return state.Routes[value.Index];
            Names names = state.Config.Names;
            return (names.Labels.ContainsKey(type) ? names.Labels : names.Of)[type][value.Index];
        }

        /// <summary>To two decimals at most. It rounds by arithmetic, since each language's formatting breaks ties in its own way.</summary>
        static string NumberWords(double number)
        {
            if (Math.Abs(number) >= TooLongToWriteOut) return number.ToString("0.00e+00", CultureInfo.InvariantCulture);
            long hundredths = (long)Math.Floor(Math.Abs(number) * 100 + 0.5);
            string sign = number < 0 && hundredths > 0 ? "-" : "";
            return sign + (hundredths / 100m).ToString("0.##", CultureInfo.InvariantCulture);
        }
    }
}
