namespace Mindbench.Internal
{
    using System.Collections.Generic;

    /// <summary>Finding an effect's recipients and computing its operands.</summary>
    static class Effects
    {
        /// <summary>Adds one for each recipient. An application that loses its roll, or has an unknown operand, is left out.</summary>
        public static void Evaluate(State state, EffectPlan plan, Subject actor, int target, List<Effect> found)
        {
            using (Frame frame = Frame.Of(state, actor, target, plan.Recipients == "everyone" ? View.Truth : View.Usual))
            {
                if (plan.Who != null) AddFor(frame, plan, plan.Who.Run(frame).Index, found);
                else if (plan.Recipients == "factions")
                {
                    foreach (int faction in state.Factions)
                        if (state.InPlay(faction) && faction != frame.OwnFaction) AddFor(frame, plan, faction, found);
                }
                else
                    foreach (int each in frame.Known)
                        if (each != actor.Index || plan.Kind == "group") AddFor(frame, plan, each, found);
            }
        }

        static void AddFor(Frame frame, EffectPlan plan, int recipient, List<Effect> found)
        {
            frame.Variables[2] = recipient;
            frame.Depth = 3;
            if (recipient == Names.None || (plan.Condition != null && !plan.Condition.Holds(frame))) return;
            if (plan.Chance != null && !(plan.Luck.Run(frame).X < plan.Chance.Run(frame).X)) return;
            var effect = new Effect { Plan = plan, Actor = frame.Me, Recipient = frame.State.Subjects[recipient] };
            for (int at = 0; at < plan.Operands.Length; at++)
            {
                Value value = plan.Operands[at].Run(frame);
                // A point property may be set to nowhere.
                if (!value.IsKnown && !(plan.OperandNames[at] == "value" && plan.Operands[at].Type == "point")) return;
                if (at == 0) effect.First = value;
                else if (at == 1) effect.Second = value;
                else effect.Third = value;
            }
            effect.Text = plan.Speech?.FilledIn(frame);
            found.Add(effect);
        }
    }
}
