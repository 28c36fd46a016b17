namespace Mindbench
{
    /// <summary>Answers from the scene. Subclass it for the other queries that a config lists.</summary>
    public class MindQueries : Game
    {
        readonly MindRuntime minds;

        public MindQueries(MindRuntime minds) { this.minds = minds; }

        /// <summary>Points have no height, so both are taken to be level with the agent.</summary>
        public override bool LineOfSight(Subject agent, bool truly, Value start, Value end)
        {
            float height = agent.Tag is MindAgent body ? body.transform.position.y : minds.transform.position.y;
            return minds.IsClear(MindSpace.ToPosition(start, height), MindSpace.ToPosition(end, height));
        }
    }
}
