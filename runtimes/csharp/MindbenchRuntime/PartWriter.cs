namespace Mindbench.Internal
{
    using System;
    using System.Collections;
    using System.Globalization;
    using System.Text;

    /// <summary>Writes JSON on one line, in ASCII, whatever the culture. It puts in the commas and colons.</summary>
    /// <example><code>new PartWriter().BeginObject().Name("at").Point(position).EndObject().ToString()</code></example>
    sealed class PartWriter
    {
        readonly StringBuilder text = new StringBuilder();
        bool needsComma;

        public override string ToString() => text.ToString();

        public PartWriter Clear()
        {
            text.Clear();
            needsComma = false;
            return this;
        }

        public PartWriter BeginObject() => Begin("{");
        public PartWriter EndObject() => End('}');
        public PartWriter BeginList() => Begin("[");
        public PartWriter EndList() => End(']');
        public PartWriter Null() => Raw("null");
        public PartWriter Flag(bool flag) => Raw(flag ? "true" : "false");

        /// <summary>The name of an object's next member.</summary>
        public PartWriter Name(string name)
        {
            Text(name);
            text.Append(':');
            needsComma = false;
            return this;
        }

        /// <summary>A value that is already JSON.</summary>
        public PartWriter Raw(string json)
        {
            if (needsComma) text.Append(',');
            text.Append(json);
            needsComma = true;
            return this;
        }

        /// <summary>It reads back as the very same number. NaN and the infinities are null.</summary>
        public PartWriter Number(double number)
        {
            if (double.IsNaN(number) || double.IsInfinity(number)) return Null();
            if (number == 0) return Raw(1 / number < 0 ? "-0.0" : "0");
            // On Mono and the .NET Framework, "R" is now and then a digit short.
            string digits = number.ToString("R", CultureInfo.InvariantCulture);
            bool isExact = double.Parse(digits, CultureInfo.InvariantCulture) == number;
            return Raw(isExact ? digits : number.ToString("G17", CultureInfo.InvariantCulture));
        }

        /// <summary>As [x, y], or null if it is unknown.</summary>
        public PartWriter Point(Value point) => point.IsKnown ? BeginList().Number(point.X).Number(point.Y).EndList() : Null();

        public PartWriter Text(string words)
        {
            if (words == null) return Null();
            Raw("\"");
            foreach (char letter in words)
            {
                if (letter == '"' || letter == '\\') text.Append('\\').Append(letter);
                else if (letter < ' ' || letter > '~') text.Append("\\u").Append(((int)letter).ToString("x4", CultureInfo.InvariantCulture));
                else text.Append(letter);
            }
            text.Append('"');
            return this;
        }

        /// <summary>Null, a flag, a number, text, a Part, or a dictionary or a list of those.</summary>
        public PartWriter Data(object data)
        {
            if (data == null) return Null();
            if (data is Part part) return Data(part.Data);
            if (data is string words) return Text(words);
            if (data is bool flag) return Flag(flag);
            if (data is IDictionary members)
            {
                BeginObject();
                foreach (DictionaryEntry member in members) Name((string)member.Key).Data(member.Value);
                return EndObject();
            }
            if (data is IEnumerable items)
            {
                BeginList();
                foreach (object item in items) Data(item);
                return EndList();
            }
            return Number(Convert.ToDouble(data, CultureInfo.InvariantCulture));
        }

        PartWriter Begin(string bracket)
        {
            Raw(bracket);
            needsComma = false;
            return this;
        }

        PartWriter End(char bracket)
        {
            text.Append(bracket);
            needsComma = true;
            return this;
        }
    }
}
